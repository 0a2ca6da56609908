/** Which claims a VolumeAutoscaler looks after, and when each has to grow. */
@NullMarked
package io.steadyset.plan.autoscale;

import org.jspecify.annotations.NullMarked;
