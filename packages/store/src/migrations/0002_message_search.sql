CREATE VIRTUAL TABLE `messages_text` USING fts5(`body`, content=`messages`, content_rowid=`seq`, tokenize='porter unicode61 remove_diacritics 2');
--> statement-breakpoint
CREATE TRIGGER `messages_text_insert` AFTER INSERT ON `messages` WHEN NOT new.`composed` BEGIN
	INSERT INTO `messages_text` (rowid, `body`) VALUES (new.`seq`, new.`body`);
END;
