-- Indexing a message in its own commit would add a third to what that commit writes.
CREATE VIEW `unindexed_messages` AS SELECT `seq`, `body` FROM `messages`
	WHERE NOT `composed` AND `seq` > (SELECT coalesce(max(`id`), 0) FROM `messages_text_docsize`);
--> statement-breakpoint
DROP TRIGGER `messages_text_insert`;
--> statement-breakpoint
CREATE TRIGGER `messages_text_insert` AFTER INSERT ON `messages` WHEN new.`seq` % 64 = 0 BEGIN
	INSERT INTO `messages_text` (rowid, `body`) SELECT `seq`, `body` FROM `unindexed_messages`;
END;
--> statement-breakpoint
DROP TRIGGER `messages_text_delete`;
--> statement-breakpoint
CREATE TRIGGER `messages_text_delete` AFTER DELETE ON `messages`
WHEN old.`seq` IN (SELECT `id` FROM `messages_text_docsize`) BEGIN
	INSERT INTO `messages_text` (`messages_text`, rowid, `body`) VALUES ('delete', old.`seq`, old.`body`);
END;
