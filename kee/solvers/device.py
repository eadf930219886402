from collections.abc import Iterator
from contextlib import contextmanager

import torch

from kee.errors import KeeError
from kee.solvers.settings import DEFAULT_DEVICE


def choose_device(name: str) -> torch.device:
    """`auto` is the accelerator if there is one, else the CPU."""
    if name.lower() == DEFAULT_DEVICE:
        if torch.cuda.is_available():
            return torch.device("cuda")
        return torch.device("mps" if torch.backends.mps.is_available() else "cpu")
    try:
        device = torch.device(name.lower())
        torch.zeros(1, device=device).cpu()
    except (RuntimeError, AssertionError, ImportError):
        raise KeeError(f"Torch cannot use the device {name!r} here. Try --device auto or cpu.") from None
    return device


@contextmanager
def cpu_threads(count: int) -> Iterator[None]:
    """Torch's threads spin while they wait, so on busy cores two can be many times slower than one."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)
