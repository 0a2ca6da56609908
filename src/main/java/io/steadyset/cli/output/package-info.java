/** What the plugin prints. */
@NullMarked
package io.steadyset.cli.output;

import org.jspecify.annotations.NullMarked;
