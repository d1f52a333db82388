// One build holds all the mutants of a sample. MUTANT in the environment chooses one, or none with 0.
package spm_mutant_pkg;

  int chosen = $c32("std::atoi(std::getenv(\"MUTANT\"))");

endpackage
