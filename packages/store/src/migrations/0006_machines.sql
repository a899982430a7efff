CREATE TABLE `binding` (
	`copy` text PRIMARY KEY NOT NULL,
	`machine` text NOT NULL,
	`workspace` text NOT NULL,
	`server` text,
	`stream` text,
	`read` integer DEFAULT 0 NOT NULL,
	`published` integer DEFAULT 0 NOT NULL,
	`frames` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE `frames` (
	`source` text NOT NULL,
	`number` integer NOT NULL,
	`machine` text NOT NULL,
	`untrusted` integer DEFAULT false NOT NULL,
	`last` integer DEFAULT false NOT NULL,
	`data` text NOT NULL,
	PRIMARY KEY(`source`, `number`)
);
--> statement-breakpoint
CREATE TABLE `machines` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text,
	`unheard` integer DEFAULT false NOT NULL
);
--> statement-breakpoint
CREATE TABLE `orders` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`operation` text NOT NULL,
	`given` text,
	`settled` integer DEFAULT false NOT NULL,
	`refusal` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `orders_id_unique` ON `orders` (`id`);--> statement-breakpoint
CREATE INDEX `orders_by_operation` ON `orders` (`operation`);--> statement-breakpoint
CREATE INDEX `orders_by_settled` ON `orders` (`settled`);--> statement-breakpoint
CREATE TABLE `parked` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`awaits` text NOT NULL,
	`machine` text NOT NULL,
	`untrusted` integer DEFAULT false NOT NULL,
	`commit` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `parked_by_awaits` ON `parked` (`awaits`);--> statement-breakpoint
CREATE TABLE `placements` (
	`operation` text PRIMARY KEY NOT NULL,
	`opener` text,
	`away` integer DEFAULT false NOT NULL,
	`untrusted` integer DEFAULT false NOT NULL
);
--> statement-breakpoint
CREATE TABLE `sources` (
	`id` text PRIMARY KEY NOT NULL,
	`taken` integer DEFAULT 0 NOT NULL
);
--> statement-breakpoint
CREATE TABLE `sync_problems` (
	`subject` text PRIMARY KEY NOT NULL,
	`code` text NOT NULL,
	`msg` text NOT NULL
);
--> statement-breakpoint
ALTER TABLE `events` ADD `previous` text;--> statement-breakpoint
ALTER TABLE `events` ADD `commit` text;--> statement-breakpoint
ALTER TABLE `events` ADD `machine` text;--> statement-breakpoint
ALTER TABLE `events` ADD `untrusted` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `events` ADD `lost` integer DEFAULT false NOT NULL;--> statement-breakpoint
CREATE TRIGGER `messages_text_delete` AFTER DELETE ON `messages` WHEN NOT old.`composed` BEGIN
	INSERT INTO `messages_text` (`messages_text`, rowid, `body`) VALUES ('delete', old.`seq`, old.`body`);
END;
