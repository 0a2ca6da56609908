/** Reads, writes and calls over the network. It knows no feature. */
@NullMarked
package io.steadyset.kube;

import org.jspecify.annotations.NullMarked;
