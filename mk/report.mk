# What the reports of the commands need.

PACKAGES += gnuplot-nox:gnuplot
