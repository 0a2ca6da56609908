/** The kind SteadySet: its reconcile, and the takeover of a StatefulSet. */
@NullMarked
package io.steadyset.owned;

import org.jspecify.annotations.NullMarked;
