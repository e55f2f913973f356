-- +goose Up
-- No table changes. The version keeps an older memplay from opening logs that it cannot read: format 3 added watched chats,
-- and format 4 gives every step's updates one form. Older entries stay as they are, and are converted as they are read.
SELECT 1;
