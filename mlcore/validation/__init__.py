"""Checks of what callers pass in. Each refusal names the argument and the remedy."""

from mlcore.validation.arguments import (
    Array,
    check_choice,
    check_count,
    check_number,
    check_share,
    check_widths,
    plain_value,
)
from mlcore.validation.cells import FEW, as_numbers, check_spelling, plain_spelling, scattered
from mlcore.validation.columns import (
    check_column,
    check_labels,
    check_target,
    check_weights,
    class_weights,
)
from mlcore.validation.fields import check_fields, checked, choice, integer, number
from mlcore.validation.limits import MAX_SAMPLES, check_size
from mlcore.validation.tables import check_features, check_fitted, check_table, warn_of_row_numbers
