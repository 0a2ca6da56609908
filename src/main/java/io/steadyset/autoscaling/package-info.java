/** The kind VolumeAutoscaler. */
@NullMarked
package io.steadyset.autoscaling;

import org.jspecify.annotations.NullMarked;
