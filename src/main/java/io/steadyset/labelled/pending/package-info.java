/** The pending change of a plain set: what its writers want and the webhook has held back. */
@NullMarked
package io.steadyset.labelled.pending;

import org.jspecify.annotations.NullMarked;
