/** The process around the reconciles: watches, pacing, the status writer and leader election. It knows no kind's work. */
@NullMarked
package io.steadyset.operator;

import org.jspecify.annotations.NullMarked;
