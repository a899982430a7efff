CREATE TABLE `charges` (
	`seq` integer PRIMARY KEY NOT NULL,
	`total` integer NOT NULL,
	`at` integer NOT NULL,
	`input_tokens` integer NOT NULL,
	`output_tokens` integer NOT NULL,
	`cache_creation_input_tokens` integer NOT NULL,
	`cache_read_input_tokens` integer NOT NULL,
	`cost` integer
);
--> statement-breakpoint
CREATE INDEX `charges_by_total` ON `charges` (`total`,`at`);--> statement-breakpoint
CREATE TABLE `spending` (
	`seq` integer PRIMARY KEY NOT NULL,
	`operation` text NOT NULL,
	`persona` text NOT NULL,
	`model` text NOT NULL,
	`first_at` integer NOT NULL,
	`last_at` integer NOT NULL,
	`requests` integer NOT NULL,
	`input_tokens` integer NOT NULL,
	`output_tokens` integer NOT NULL,
	`cache_creation_input_tokens` integer NOT NULL,
	`cache_read_input_tokens` integer NOT NULL,
	`cost` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `spending_by_key` ON `spending` (`operation`,`persona`,`model`);