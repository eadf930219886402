"""Pretrained language models, from the Hugging Face hub or a folder. Nothing in them is unpickled or run."""
