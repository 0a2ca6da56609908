/** The Prometheus metrics. */
@NullMarked
package io.steadyset.operator.metrics;

import org.jspecify.annotations.NullMarked;
