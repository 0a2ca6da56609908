/** Growing claims before they fill. */
@NullMarked
package io.steadyset.operation.autoscaling;

import org.jspecify.annotations.NullMarked;
