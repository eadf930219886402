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
