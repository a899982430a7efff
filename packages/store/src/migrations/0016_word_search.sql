-- The index now holds words as they are written, so that it finds their beginnings, and each character of a
-- script without spaces as a word. It starts empty: the host or the next search fills it.
DROP TABLE `messages_text`;--> statement-breakpoint
CREATE VIRTUAL TABLE `messages_text` USING fts5(`body`, content='', tokenize='unicode61 remove_diacritics 2');
