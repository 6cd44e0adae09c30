//! Events of type `rate_limit_event`.

use crate::claude::api::RateLimit;
use crate::common::json::Json;

pub fn event(info: Json) -> RateLimit {
    let [
        status,
        error_code,
        resets_at,
        on_overage,
        overage_off,
        overage_resets_at,
        utilization,
        windows,
    ] = info.fields([
        "status",
        "errorCode",
        "resetsAt",
        "isUsingOverage",
        "overageDisabledReason",
        "overageResetsAt",
        "utilization",
        "unifiedWindows",
    ]);
    let is_rejected = status.is_str("rejected");
    let has_reset = resets_at.count().is_some() || overage_resets_at.count().is_some();
    RateLimit {
        blocks: is_rejected && !on_overage.is_true(),
        needs_credits: error_code
            .str()
            .is_some_and(|code| code.ends_with("credits_required")),
        never_resets: is_rejected && overage_off.text().is_some() && !has_reset,
        resets_at: resets_at.count(),
        used: largest_utilization(utilization, windows),
    }
}

/// Returns the used share of the fullest limit. An account has several at once, such as one for
/// five hours and one for a week.
fn largest_utilization(overall: Json, windows: Json) -> Option<f64> {
    let mut shares = vec![overall];
    windows.each_member(|_, window| shares.push(window.field("utilization")));
    shares
        .into_iter()
        .filter_map(Json::number)
        .max_by(f64::total_cmp)
}
