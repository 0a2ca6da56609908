/** Whether a claim has to grow, and to what size. */
@NullMarked
package io.steadyset.autoscaling.rule;

import org.jspecify.annotations.NullMarked;
