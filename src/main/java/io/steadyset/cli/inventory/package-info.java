/** The volumes of a cluster, for the command volumes. */
@NullMarked
package io.steadyset.cli.inventory;

import org.jspecify.annotations.NullMarked;
