/** Who owns the StatefulSet, and what the deletion of a SteadySet does to it. */
@NullMarked
package io.steadyset.operation.deletion;

import org.jspecify.annotations.NullMarked;
