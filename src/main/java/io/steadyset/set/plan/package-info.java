/** The planner. It is a pure function of a snapshot and of what is wanted. */
@NullMarked
package io.steadyset.set.plan;

import org.jspecify.annotations.NullMarked;
