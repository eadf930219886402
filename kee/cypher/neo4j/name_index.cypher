// Not a uniqueness constraint, which would bind other people's nodes of the same label.
CREATE INDEX kee_Label_name IF NOT EXISTS FOR (n:Label) ON (n.name)
