/** Turns a snapshot of the cluster and a desired state into changes. Pure: no client, no clock. */
@NullMarked
package io.steadyset.plan;

import org.jspecify.annotations.NullMarked;
