/** The program that a migration's Jobs run. */
@NullMarked
package io.steadyset.migration.copy;

import org.jspecify.annotations.NullMarked;
