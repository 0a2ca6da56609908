/** The operator's Prometheus metrics. */
@NullMarked
package io.steadyset.metrics;

import org.jspecify.annotations.NullMarked;
