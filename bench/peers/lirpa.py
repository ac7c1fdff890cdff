"""auto_LiRPA, from the copy that AUTO_LIRPA names, in float64 on one thread."""

import os
import sys
import warnings

sys.path.insert(0, os.environ.get("AUTO_LIRPA", ""))
warnings.simplefilter("ignore")
try:
    import torch
    from auto_LiRPA import BoundedModule, BoundedTensor, PerturbationLpNorm, register_custom_op
    from auto_LiRPA.operators.activation_base import BoundActivation
except ImportError as error:
    sys.exit(f"{error}: CROWN needs a copy of auto_LiRPA in AUTO_LIRPA, and torch, onnx, tqdm, appdirs and graphviz")
warnings.simplefilter("ignore")  # Again, since auto_LiRPA resets it.
torch.set_num_threads(1)
torch.set_default_dtype(torch.float64)

__all__ = ["BoundActivation", "BoundedModule", "BoundedTensor", "PerturbationLpNorm", "register_custom_op"]
