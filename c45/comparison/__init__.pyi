from . import plots as plots
from .experiment import compare as compare
from .metrics import mean_cost as mean_cost
from .optimal import Optimal as Optimal
from .result import Comparison as Comparison
from .summary import Summary as Summary
