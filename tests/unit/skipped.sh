#!/bin/sh
# Stands in for the unit tests in a build without libcheck.
echo '1..0 # SKIP the unit tests need libcheck'
