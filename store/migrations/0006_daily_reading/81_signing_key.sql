-- One row: the key that signs the addresses which work without a log-in, such as those of images.
CREATE TABLE signing_key (key BLOB NOT NULL);
INSERT INTO signing_key VALUES (randomblob(32));
