// One build holds all the mutants of a sample. $MUTANT chooses one, or none if it is 0.
package spm_mutant_pkg;

  int chosen = $c32("std::atoi(std::getenv(\"MUTANT\"))");

endpackage
