/** The kind StatefulSetPolicy: which sets it has. What it does to them is a StatefulSetChange. */
@NullMarked
package io.steadyset.policy;

import org.jspecify.annotations.NullMarked;
