/** Brings a new pod template to the pods: in place, or by replacing them. */
@NullMarked
package io.steadyset.set.rollout;

import org.jspecify.annotations.NullMarked;
