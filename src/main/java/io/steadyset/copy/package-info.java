/** The program in a migration's Job: it measures, copies and compares volumes. */
@NullMarked
package io.steadyset.copy;

import org.jspecify.annotations.NullMarked;
