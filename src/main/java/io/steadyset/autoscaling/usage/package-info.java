/** How full each claim is: from kubelets, Prometheus or a Job. */
@NullMarked
package io.steadyset.autoscaling.usage;

import org.jspecify.annotations.NullMarked;
