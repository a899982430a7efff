CREATE TABLE `trust` (
	`kind` text NOT NULL,
	`id` text NOT NULL,
	`key` text NOT NULL,
	`since` integer NOT NULL,
	PRIMARY KEY(`kind`, `id`)
);
