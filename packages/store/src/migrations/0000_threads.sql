CREATE TABLE `blobs` (
	`hash` text PRIMARY KEY NOT NULL,
	`content` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`format` integer NOT NULL,
	`stream` text NOT NULL,
	`author` text NOT NULL,
	`at` integer NOT NULL,
	`fact` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `events_id_unique` ON `events` (`id`);--> statement-breakpoint
CREATE INDEX `events_by_stream` ON `events` (`stream`);--> statement-breakpoint
CREATE TABLE `last_runs` (
	`persona` text PRIMARY KEY NOT NULL,
	`declaration` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `messages` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`thread` text NOT NULL,
	`from` text NOT NULL,
	`kind` text NOT NULL,
	`substituted` integer NOT NULL,
	`at` integer NOT NULL,
	`body` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `messages_id_unique` ON `messages` (`id`);--> statement-breakpoint
CREATE INDEX `messages_by_thread` ON `messages` (`thread`);--> statement-breakpoint
CREATE TABLE `operations` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`version` text NOT NULL,
	`open` integer NOT NULL,
	`record` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `operations_id_unique` ON `operations` (`id`);--> statement-breakpoint
CREATE INDEX `operations_by_open` ON `operations` (`open`);--> statement-breakpoint
CREATE TABLE `outbox` (
	`seq` integer PRIMARY KEY NOT NULL,
	`key` text NOT NULL,
	`operation` text NOT NULL,
	`effect` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `outbox_key_unique` ON `outbox` (`key`);--> statement-breakpoint
CREATE INDEX `outbox_by_operation` ON `outbox` (`operation`);--> statement-breakpoint
CREATE TABLE `process_groups` (
	`pid` integer PRIMARY KEY NOT NULL,
	`identity` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `sessions` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`operation` text NOT NULL,
	`record` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `sessions_id_unique` ON `sessions` (`id`);--> statement-breakpoint
CREATE INDEX `sessions_by_operation` ON `sessions` (`operation`);--> statement-breakpoint
CREATE TABLE `specs` (
	`session` text PRIMARY KEY NOT NULL,
	`token` text NOT NULL,
	`spec` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `specs_token_unique` ON `specs` (`token`);--> statement-breakpoint
CREATE TABLE `threads` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`operation` text NOT NULL,
	`record` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `threads_id_unique` ON `threads` (`id`);--> statement-breakpoint
CREATE INDEX `threads_by_operation` ON `threads` (`operation`);--> statement-breakpoint
CREATE TABLE `transcripts` (
	`seq` integer PRIMARY KEY NOT NULL,
	`operation` text NOT NULL,
	`session` text NOT NULL,
	`at` integer NOT NULL,
	`entry` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `transcripts_by_session` ON `transcripts` (`session`);--> statement-breakpoint
CREATE INDEX `transcripts_by_operation` ON `transcripts` (`operation`);