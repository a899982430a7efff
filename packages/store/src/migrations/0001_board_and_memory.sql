CREATE TABLE `item_threads` (
	`item` text NOT NULL,
	`thread` text NOT NULL,
	`at` integer NOT NULL,
	PRIMARY KEY(`item`, `thread`)
);
--> statement-breakpoint
CREATE TABLE `items` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`status` text,
	`parent` text,
	`updated_at` integer NOT NULL,
	`record` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `items_id_unique` ON `items` (`id`);--> statement-breakpoint
CREATE INDEX `items_by_status` ON `items` (`status`,`updated_at`,`id`);--> statement-breakpoint
CREATE INDEX `items_by_parent` ON `items` (`parent`);--> statement-breakpoint
CREATE TABLE `memories` (
	`key` text PRIMARY KEY NOT NULL,
	`forgotten` integer NOT NULL,
	`record` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `memories_by_forgotten` ON `memories` (`forgotten`);--> statement-breakpoint
CREATE TABLE `leases` (
	`seq` integer PRIMARY KEY NOT NULL,
	`operation` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `leases_operation_unique` ON `leases` (`operation`);--> statement-breakpoint
CREATE TABLE `missed` (
	`message` text PRIMARY KEY NOT NULL,
	`persona` text NOT NULL,
	`operation` text NOT NULL,
	`session` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `missed_by_persona` ON `missed` (`persona`);--> statement-breakpoint
ALTER TABLE `messages` ADD `needs_rework` integer DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE `messages` ADD `composed` integer DEFAULT false NOT NULL;--> statement-breakpoint
CREATE VIRTUAL TABLE `item_search` USING fts5(text, tokenize = 'trigram case_sensitive 1');
