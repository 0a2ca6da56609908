/** Brings a change to running pods: by patching them, or by replacing them one at a time. */
@NullMarked
package io.steadyset.operation.rollout;

import org.jspecify.annotations.NullMarked;
