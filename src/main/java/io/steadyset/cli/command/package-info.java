/** One class for each command, and what those share. */
@NullMarked
package io.steadyset.cli.command;

import org.jspecify.annotations.NullMarked;
