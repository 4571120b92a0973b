#pragma once

// Private to sim/embree/. All that differs between Embree 3 (Debian 12) and 4 (conda-forge).

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace stepbench {

#if RTC_VERSION_MAJOR >= 4

inline void Intersect16(const int* traced, RTCScene scene, bool coherent, RTCRayHit16& packet) {
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.flags = coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
  rtcIntersect16(traced, scene, &packet, &arguments);
}

inline void Occlude16(const int* traced, RTCScene scene, bool coherent, RTCRay16& rays) {
  RTCOccludedArguments arguments;
  rtcInitOccludedArguments(&arguments);
  arguments.flags = coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
  rtcOccluded16(traced, scene, &rays, &arguments);
}

#else

inline RTCIntersectContext IntersectContext(bool coherent) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  context.flags =
      coherent ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT;
  return context;
}

inline void Intersect16(const int* traced, RTCScene scene, bool coherent, RTCRayHit16& packet) {
  RTCIntersectContext context = IntersectContext(coherent);
  rtcIntersect16(traced, scene, &context, &packet);
}

inline void Occlude16(const int* traced, RTCScene scene, bool coherent, RTCRay16& rays) {
  RTCIntersectContext context = IntersectContext(coherent);
  rtcOccluded16(traced, scene, &context, &rays);
}

#endif

}  // namespace stepbench
