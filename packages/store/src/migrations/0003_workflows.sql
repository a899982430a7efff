CREATE TABLE `workflow_instances` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`run_id` text,
	`updated_at` integer NOT NULL,
	`record` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `workflow_instances_id_unique` ON `workflow_instances` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `workflow_instances_run_id_unique` ON `workflow_instances` (`run_id`);