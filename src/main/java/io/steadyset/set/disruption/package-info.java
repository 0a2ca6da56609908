/** May this member stop, and which member goes first? */
@NullMarked
package io.steadyset.set.disruption;

import org.jspecify.annotations.NullMarked;
