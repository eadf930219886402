class KeeError(Exception):
    """Something the user can mend. The message is one line: the value, the cause and the next step."""
