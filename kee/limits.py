"""Every limit on what users give kee. docs/formats.md states each, with what happens past it."""

# Files and folders
MAX_EXPANSION = 500
"""Times its own size that a compressed file may unpack to. Text unpacks to 3 to 20 times."""
FREE_EXPANSION_BYTES = 1 << 27
"""Up to this size, any expansion passes."""
MAX_MEMBER_BYTES = 1 << 28
"""Of one file within an archive."""
MAX_FOLDER_DEPTH = 64
"""Below a folder that is searched, or within an archive."""
MAX_XML_DEPTH = 256
MAX_ENTITY_CHARACTERS = 1_000
MAX_ENTITY_GROWTH = 10
"""Times its own size that entities may grow an XML file to, past its first megabyte."""

# Corpora. Neither a corpus nor one of its lines has a limit.
MAX_WORD_CHARACTERS = 1_000
MAX_MINED_SENTENCE_CHARACTERS = 1_000
"""Longer runs are lists or text without punctuation, which cannot be parsed well."""

# Tables and knowledge
MAX_TABLE_CHARACTERS = 1 << 29
MAX_ROW_CHARACTERS = 100_000
MAX_SYNONYMS = 1_000
"""In a group whose every pair becomes a fact."""
MAX_SYNONYM_PAIRS = 10_000_000
MAX_RELATIONS = 10_000
MAX_RELATION_CHARACTERS = 200
MAX_TERM_BYTES = 4_000
"""Neo4j cannot index a key of over 8 kB."""
MAX_HOPS = 3

# Vectors
MAX_DIM = 16_384
MAX_TRAINED_DIM = 4_096
MAX_VECTOR_CHARACTERS = 1_000_000

# Problems, texts and recipes
MAX_TEXT_CHARACTERS = 50_000_000
"""Of a text to resolve, a JSON object, or a line of a data set."""
MAX_PROBLEM_CHARACTERS = 5_000_000
"""Of a passage or story with its question and choices. War and Peace has 3.2 million."""
MAX_CHOICES = 1_000
MAX_NESTING = 100
"""Of JSON and TOML."""
MAX_RECIPE_CHARACTERS = 1_000_000
MAX_SEEDS = 1_000
MAX_CELLS = 100_000

# Solvers
MAX_ASKED_WORDS = 2_000
"""In a question and all its choices, for a fitted reader."""
MAX_WORD_PAIRS = 10_000_000
"""Of those words with the story's, each of which takes about 100 bytes."""
MAX_CAUSAL_WORDS = 2_500
"""Different content words in one problem of `causal`, which scores their every pair."""

# A user's Cypher: `kee query` and rules files
MAX_QUERY_ROWS = 10_000_000
MAX_QUERY_SECONDS = 600
MAX_QUERY_BYTES = 1 << 32
"""Of memory, or half the machine's if that is less."""
