"""The part of matplotlib that the course teaches, for a browser, where matplotlib has no wheel.

On the day that it has one, delete this folder and the lines of ``absent`` that name it.

pyplot   figures, and the functions that students call
axes     each drawing call, turned into marks
marks    the markers and bars that pyplot needs beyond the explorers' own
looks    colours, markers and dashes, as pyplot spells them
ticks    one axis: its limits, its scale and its ticks
svg      a pair of axes, written as SVG
stage    the course's own panels, on those axes
"""

# Its panels import these modules and these import its marks, which works only in this order.
import polylearn.explore  # noqa: F401
