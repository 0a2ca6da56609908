/** What an operation is, and what it may do. Start at {@link io.steadyset.step.Step}. It knows no feature. */
@NullMarked
package io.steadyset.step;

import org.jspecify.annotations.NullMarked;
