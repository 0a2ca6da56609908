/** The program's command line. */
@NullMarked
package io.steadyset.cli;

import org.jspecify.annotations.NullMarked;
