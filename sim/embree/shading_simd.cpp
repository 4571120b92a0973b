// Shades 16 rays at a time, one ray to a lane.

#include "core/simd.h"
#include "scenes/rough/relief.h"
#include "sim/embree/shading.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/embree/shading_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stepbench::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kPacketSize> kF;
constexpr hn::RebindToSigned<decltype(kF)> kI;
constexpr hn::RebindToUnsigned<decltype(kF)> kU;
using Floats = hn::Vec<decltype(kF)>;
using Ints = hn::Vec<decltype(kI)>;
using Mask = hn::Mask<decltype(kF)>;
using Floats3 = std::array<Floats, 3>;

constexpr float kMostTaps = 16;
// Bilinear taps are wider than a texel, so texels as wide as a pixel would blur more than it does.
constexpr float kSharpening = 0.75F;

HWY_INLINE Floats All(float value) { return hn::Set(kF, value); }

HWY_INLINE Floats3 All(const Eigen::Vector3f& v) { return {All(v.x()), All(v.y()), All(v.z())}; }

HWY_INLINE Floats3 Load3(const float* x, const float* y, const float* z, int first) {
  return {hn::Load(kF, x + first), hn::Load(kF, y + first), hn::Load(kF, z + first)};
}

HWY_INLINE Floats Dot(const Floats3& a, const Floats3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

HWY_INLINE Floats3 AddScaled(const Floats3& a, Floats scale, const Floats3& b) {
  return {a[0] + scale * b[0], a[1] + scale * b[1], a[2] + scale * b[2]};
}

HWY_INLINE Mask Equal(const unsigned* ids, unsigned id) {
  return hn::RebindMask(kF, hn::Load(kU, ids) == hn::Set(kU, id));
}

// A pixel's image in texture space.
struct Footprint {
  std::array<Floats, 2> centre;
  std::array<Floats, 2> across;
  std::array<Floats, 2> down;
};

#if HWY_TARGET != HWY_SCALAR
// Fills each block of four lanes with the pairs of texels at the first two of its four places.
template <typename Tag>
HWY_INLINE hn::Vec<Tag> LoadPairs(Tag tag, const std::int32_t* texels,
                                  const std::uint32_t* places) {
  if constexpr (hn::MaxLanes(Tag()) == 2) {
    return hn::LoadU(tag, texels + *places);
  } else {
    constexpr hn::Half<Tag> kHalf;
    constexpr int kStep = hn::MaxLanes(kHalf) == 2 ? 1 : hn::MaxLanes(kHalf);
    return hn::Combine(tag, LoadPairs(kHalf, texels, places + kStep),
                       LoadPairs(kHalf, texels, places));
  }
}
#endif

// The texel at each place and the one after it. A load for each lane is faster than two gathers.
HWY_INLINE std::array<Ints, 2> LoadNeighbours(const std::int32_t* texels, Ints place) {
#if HWY_TARGET == HWY_SCALAR
  return {hn::GatherIndex(kI, texels, place), hn::GatherIndex(kI, texels + 1, place)};
#else
  Lanewise<std::uint32_t> places;
  hn::Store(hn::BitCast(kU, place), kU, places.data());
  const Ints a = LoadPairs(kI, texels, places.data());
  const Ints b = LoadPairs(kI, texels, &places[2]);
  const Ints lo = hn::InterleaveLower(kI, a, b);
  const Ints hi = hn::InterleaveUpper(kI, a, b);
  return {hn::InterleaveLower(kI, lo, hi), hn::InterleaveUpper(kI, lo, hi)};
#endif
}

// Adds `weight` times the mean of `taps` bilinear samples, spread along `axis` at one level.
HWY_INLINE void AddTaps(const TexturePyramid& pyramid, Ints level,
                        const std::array<Floats, 2>& centre, const std::array<Floats, 2>& axis,
                        Floats taps, Floats weight, Floats3& sum) {
  const Ints one = hn::Set(kI, 1);
  const Ints log2_side = hn::Set(kI, pyramid.log2_side) - level;
  const Ints side = one << log2_side;
  const Ints wrap = side - one;
  const Ints start = (((side << log2_side) - one) & hn::Set(kI, TexturePyramid::kThird)) + wrap;
  const Floats scale = hn::ConvertTo(kF, side);
  const Floats share = All(1) / taps;
  const float most = hn::GetLane(hn::MaxOfLanes(kF, hn::IfThenElseZero(weight > All(0), taps)));
  for (int tap = 0; tap < static_cast<int>(most); ++tap) {
    const Floats index = All(static_cast<float>(tap));
    const Floats offset = (index + All(0.5F)) * share - All(0.5F);
    const Floats x = (centre[0] + offset * axis[0]) * scale - All(0.5F);
    const Floats y = (centre[1] + offset * axis[1]) * scale - All(0.5F);
    const Floats right = x - hn::Floor(x);
    const Floats below = y - hn::Floor(y);
    const Ints col = hn::ConvertTo(kI, hn::Floor(x)) & wrap;
    const Ints row = hn::ConvertTo(kI, hn::Floor(y));
    const Floats tap_weight = hn::IfThenElseZero(index < taps, weight * share);
    for (int dy = 0; dy < 2; ++dy) {
      const Ints wrapped = (row + hn::Set(kI, dy)) & wrap;
      const std::array<Ints, 2> pair =
          LoadNeighbours(pyramid.texels.data(), start + (wrapped << log2_side) + wrapped + col);
      const Floats row_weight = tap_weight * (dy == 0 ? All(1) - below : below);
      for (int dx = 0; dx < 2; ++dx) {
        const Ints texel = pair[dx];
        const Floats texel_weight = row_weight * (dx == 0 ? All(1) - right : right);
        for (int c = 0; c < 3; ++c) {
          const Ints value = hn::ShiftRightSame(texel, TexturePyramid::kShifts[c]) &
                             hn::Set(kI, TexturePyramid::kMaxima[c]);
          sum[c] = hn::MulAdd(texel_weight, hn::ConvertTo(kF, value), sum[c]);
        }
      }
    }
  }
}

// Anisotropic filtering. The footprint's short axis picks two levels of the pyramid, and a row of
// taps covers its long axis. Lanes outside `wanted` give 0. A matcher takes the nearer level alone.
HWY_INLINE Floats3 Filter(const TexturePyramid& pyramid, const Footprint& pixel, Mask wanted,
                          Viewer viewer) {
  const Floats across2 = pixel.across[0] * pixel.across[0] + pixel.across[1] * pixel.across[1];
  const Floats down2 = pixel.down[0] * pixel.down[0] + pixel.down[1] * pixel.down[1];
  const std::array<Floats, 2> axis = {
      hn::IfThenElse(across2 > down2, pixel.across[0], pixel.down[0]),
      hn::IfThenElse(across2 > down2, pixel.across[1], pixel.down[1])};
  const Floats side = All(static_cast<float>(1 << pyramid.log2_side));
  const Floats longest = hn::Sqrt(hn::Max(hn::Max(across2, down2), All(1e-20F)));
  const Floats area = hn::Abs(pixel.across[0] * pixel.down[1] - pixel.across[1] * pixel.down[0]);
  const Floats length = longest * side;
  const Floats width =
      hn::Clamp(hn::Max(area / longest * side * All(kSharpening), length * All(1 / kMostTaps)),
                All(1), hn::Max(side * All(0.999F), All(1)));

  // A float's exponent is the level, and its mantissa the way to the next.
  const Ints level = (hn::ShiftRight<23>(hn::BitCast(kI, width)) - hn::Set(kI, 127)) &
                     hn::VecFromMask(kI, hn::RebindMask(kI, wanted));
  const Ints top = hn::Set(kI, pyramid.log2_side);
  const Floats texel = hn::ConvertTo(kF, hn::Set(kI, 1) << level);
  const Floats between = hn::IfThenElseZero(wanted, width / texel - All(1));
  const Floats coarse = viewer == Viewer::kPicture ? between : hn::Round(between);
  const Floats fine = hn::IfThenElseZero(wanted, All(1) - coarse);
  // Bilinear taps are two texels wide, so they may be somewhat more than one apart.
  const auto taps = [&](Floats spacing) HWY_ATTR {
    return hn::Clamp(hn::Ceil(length / (All(1.5F) * spacing)), All(1), All(kMostTaps));
  };
  Floats3 sum = {All(0), All(0), All(0)};
  AddTaps(pyramid, hn::Clamp(level, hn::Zero(kI), top), pixel.centre, axis, taps(texel), fine, sum);
  AddTaps(pyramid, hn::Clamp(level + hn::Set(kI, 1), hn::Zero(kI), top), pixel.centre, axis,
          taps(texel + texel), coarse, sum);
  return sum;
}

// The points that one vector of rays has hit.
struct Hits {
  Mask hit;
  Floats3 direction;
  Floats3 position;
  Floats3 face_normal;  // Towards the viewer.
  Floats3 normal;       // Smooth, and on the same side.
  Floats3 ambient;
  Footprint footprint;
  Floats width2_m2;  // The square of a pixel's width there.
};

HWY_INLINE Hits Interpolate(FacetCache& facets, const RayPacket& packet, const RaySpacing& spacing,
                            int first) {
  const RTCRay16& ray = packet.ray;
  const RTCHit16& hit = packet.hit;
  Hits hits;
  hits.hit = hn::Not(Equal(hit.geomID + first, RTC_INVALID_GEOMETRY_ID));
  hits.direction = Load3(ray.dir_x, ray.dir_y, ray.dir_z, first);
  const Floats distance = hn::IfThenElseZero(hits.hit, hn::Load(kF, ray.tfar + first));
  hits.position =
      AddScaled(Load3(ray.org_x, ray.org_y, ray.org_z, first), distance, hits.direction);
  hits.width2_m2 = distance * distance * All(spacing[0].squaredNorm());

  // Where the neighbouring rays meet the triangle's plane (Igehy's ray differentials).
  const Floats3 face = Load3(hit.Ng_x, hit.Ng_y, hit.Ng_z, first);
  const Floats facing = Dot(face, hits.direction);
  std::array<Floats3, 2> steps;
  for (int k = 0; k < 2; ++k) {
    const Floats3 turn = All(spacing[k]);
    steps[k] = AddScaled(turn, hn::Neg(Dot(face, turn) / facing), hits.direction);
  }

  // One pass for each different triangle. Most packets hit only one or two.
  std::array<Floats, Facet::kCount> values;
  values.fill(All(0));
  hits.footprint.across = hits.footprint.down = {All(0), All(0)};
  const Floats u = hn::Load(kF, hit.u + first);
  const Floats v = hn::Load(kF, hit.v + first);
  for (Mask left = hits.hit; !hn::AllFalse(kF, left);) {
    const auto lane = first + hn::FindFirstTrue(kF, left);
    const Facet& facet = facets.Get(hit.geomID[lane], hit.primID[lane]);
    const Mask same =
        hn::And(Equal(hit.geomID + first, facet.object), Equal(hit.primID + first, facet.triangle));
    for (int k = 0; k < Facet::kCount; ++k) {
      const Floats value =
          All(facet.at_corner[k]) + u * All(facet.along_first[k]) + v * All(facet.along_second[k]);
      values[k] = hn::IfThenElse(same, value, values[k]);
    }
    for (int k = 0; k < 2; ++k) {
      const Floats3 gradient = All(facet.uv_per_m[k]);
      Footprint& pixel = hits.footprint;
      pixel.across[k] = hn::IfThenElse(same, distance * Dot(gradient, steps[0]), pixel.across[k]);
      pixel.down[k] = hn::IfThenElse(same, distance * Dot(gradient, steps[1]), pixel.down[k]);
    }
    left = hn::AndNot(same, left);
  }

  hits.footprint.centre = {values[Facet::kU], values[Facet::kV]};
  const Floats3 smooth = {values[Facet::kNormal], values[Facet::kNormal + 1],
                          values[Facet::kNormal + 2]};
  const Floats face_scale = hn::CopySign(All(1) / hn::Sqrt(Dot(face, face)), hn::Neg(facing));
  const Floats smooth_scale = hn::CopySign(All(1) / hn::Sqrt(Dot(smooth, smooth) + All(1e-12F)),
                                           face_scale * Dot(smooth, face));
  for (int c = 0; c < 3; ++c) {
    hits.face_normal[c] = face_scale * face[c];
    hits.normal[c] = smooth_scale * smooth[c];
    hits.ambient[c] = values[Facet::kAmbient + c];
  }
  return hits;
}

// A light's direction over the square of its distance, which a normal turns into a share of it.
HWY_INLINE Floats3 Falloff(const Floats3& to_light) {
  const Floats distance2 = Dot(to_light, to_light);
  const Floats scale = All(1) / (distance2 * hn::Sqrt(distance2) + All(1e-12F));
  return {scale * to_light[0], scale * to_light[1], scale * to_light[2]};
}

// What the materials make of the points.
struct Surfaces {
  Floats3 albedo;
  Floats3 emission;
  Floats3 normal;  // With the finish.
  Floats matt;
  Floats openness;  // The share of the light that a relief lets reach them.
  Floats buried_m;  // Under the top of a relief.
  Mask foliage;     // It casts shadows, but is given none.
};

HWY_INLINE void ApplyFinish(Viewer viewer, const Look& look, const Material& material,
                            const Hits& hits, const Footprint& footprint, Mask same,
                            Surfaces& surfaces) {
  const Floats3 texel = Filter(*look.finish, footprint, same, viewer);
  Floats3 normal = hits.normal;
  for (int k = 0; k < 2; ++k) {
    const Floats fall =
        texel[k] * All(2 * Finish::kSteepest / TexturePyramid::kMaxima[k]) - All(Finish::kSteepest);
    normal = AddScaled(normal, fall, All(look.texture_axes[k]));
  }
  const Floats scale = All(1) / hn::Sqrt(Dot(normal, normal) + All(1e-12F));
  for (int c = 0; c < 3; ++c) {
    surfaces.normal[c] = hn::IfThenElse(same, scale * normal[c], surfaces.normal[c]);
  }
  const Floats matt = hn::Min(texel[2] * All(material.matt / TexturePyramid::kMaxima[2]), All(1));
  surfaces.matt = hn::IfThenElse(same, matt, surfaces.matt);
}

// Hollows are darker. Where a pixel spans many blades or stones, that averages out, and so does the
// texture of all the ground that its ray crosses on its way down through them: it returns that.
HWY_INLINE Footprint ApplyRelief(const Relief& relief, const Look& look, const Hits& hits,
                                 Floats height_m, Mask same, Surfaces& surfaces) {
  constexpr float kGrainM = 0.003F;
  const Floats resolved = All(1) / (All(1) + hits.width2_m2 * All(1 / (kGrainM * kGrainM)));
  const Floats dimming = All(relief.dimming_per_m()) * (All(relief.high_m() / 3) - height_m);
  surfaces.openness =
      hn::IfThenElse(same, hn::Max(All(1) - resolved * dimming, All(0.2F)), surfaces.openness);
  surfaces.buried_m = hn::IfThenElse(same, All(relief.high_m()) - height_m, surfaces.buried_m);

  const Floats repeats = (All(1) - resolved) *
                         All(relief.canopy_m() / static_cast<float>(relief.side_m())) /
                         hn::Max(hn::Abs(hits.direction[2]), All(0.05F));
  Footprint footprint = hits.footprint;
  for (int k = 0; k < 2; ++k) {
    footprint.down[k] -= repeats * Dot(hits.direction, All(look.texture_axes[k]));
  }
  return footprint;
}

// One pass for each different object.
HWY_INLINE Surfaces LookUpMaterials(const LitView& view, const Hits& hits, const RayPacket& packet,
                                    int first) {
  const LitScene& lit = view.lit;
  const unsigned* objects = packet.hit.geomID + first;
  const Floats3 black = {All(0), All(0), All(0)};
  Surfaces surfaces = {black, black, hits.normal, All(0), All(1), All(0), hn::FirstN(kF, 0)};
  for (Mask left = hits.hit; !hn::AllFalse(kF, left);) {
    const unsigned index = objects[hn::FindFirstTrue(kF, left)];
    const Mask same = Equal(objects, index);
    const Object& object = lit.scene.objects[index];
    const Material& material = object.material;
    const Look& look = lit.looks[index];
    Floats3 albedo = All(material.Offset());
    const Footprint footprint =
        object.patches.empty()
            ? hits.footprint
            : ApplyRelief(*material.relief, look, hits,
                          hn::Load(kF, packet.height_m.data() + first), same, surfaces);
    if (look.texture) {
      const Floats3 texel = Filter(*look.texture, footprint, same, view.viewer);
      const Rgb gain = material.Gain();
      for (int c = 0; c < 3; ++c) {
        albedo[c] += All(gain[c] / TexturePyramid::kMaxima[c]) * texel[c];
      }
    }
    for (int c = 0; c < 3; ++c) {
      surfaces.albedo[c] =
          hn::IfThenElse(same, hn::Clamp(albedo[c], All(0), All(1)), surfaces.albedo[c]);
      surfaces.emission[c] = hn::IfThenElse(same, All(material.emission[c]), surfaces.emission[c]);
    }
    if (object.foliage) {
      surfaces.foliage = hn::Or(surfaces.foliage, same);
    }
    if (look.finish) {
      ApplyFinish(view.viewer, look, material, hits, footprint, same, surfaces);
    }
    left = hn::AndNot(same, left);
  }
  return surfaces;
}

// Aims rays at the key light, and returns its `Falloff`. A relief's own shadows would be specks
// finer than a pixel, so its rays start from its top.
HWY_INLINE Floats3 AimAtKeyLight(const Lighting& lighting, const Hits& hits,
                                 const Surfaces& surfaces, int first, RTCRay16& shadow) {
  constexpr float kClearanceM = 2e-4F;
  const Eigen::Vector4f& key = lighting.key_position;
  Floats3 origin = AddScaled(hits.position, All(kClearanceM), hits.face_normal);
  origin[2] += surfaces.buried_m;
  const Floats3 to_key = AddScaled(All(key.head<3>()), All(-key.w()), origin);
  const Mask lit =
      hn::And(hn::AndNot(surfaces.foliage, hits.hit), Dot(hits.normal, to_key) > All(0));
  const std::array origins = {shadow.org_x, shadow.org_y, shadow.org_z};
  const std::array directions = {shadow.dir_x, shadow.dir_y, shadow.dir_z};
  for (int c = 0; c < 3; ++c) {
    hn::Store(hn::IfThenElseZero(lit, origin[c]), kF, origins[c] + first);
    hn::Store(hn::IfThenElse(lit, to_key[c], All(1)), kF, directions[c] + first);
  }
  hn::Store(hn::IfThenElse(lit, All(1 / key.w()), All(-1)), kF, shadow.tfar + first);
  return Falloff(to_key);
}

// One bilinear sample of the largest level.
HWY_INLINE Floats3 Sample(const TexturePyramid& pyramid, const std::array<Floats, 2>& at,
                          Mask wanted) {
  Floats3 sum = {All(0), All(0), All(0)};
  AddTaps(pyramid, hn::Zero(kI),
          {hn::IfThenElseZero(wanted, at[0]), hn::IfThenElseZero(wanted, at[1])}, {All(0), All(0)},
          All(1), hn::IfThenElseZero(wanted, All(1)), sum);
  return sum;
}

HWY_INLINE Floats TorchLight(const Torch& torch, const TexturePyramid* slide, const Hits& hits,
                             const Floats3& normal) {
  const Floats3 to_torch =
      AddScaled(All(torch.world_from_torch.translation()), All(-1), hits.position);
  const auto along = [&](int axis) HWY_ATTR {
    return Dot(All(-torch.world_from_torch.linear().col(axis)), to_torch);
  };
  const Floats ahead = along(2);
  const auto rim = static_cast<float>(std::cos(Torch::kBeamRad));
  const Floats cosine = ahead / hn::Sqrt(Dot(to_torch, to_torch) + All(1e-12F));
  const Floats inside = hn::Max((cosine - All(rim)) * All(1 / (1 - rim)), All(0));
  Floats light = All(torch.strength) * inside * inside * (All(3) - inside - inside) *
                 hn::Max(Dot(normal, Falloff(to_torch)), All(0));
  if (slide != nullptr) {
    const Floats scale = All(1 / torch.slide_span) / ahead;
    const Floats3 texel = Sample(*slide, {along(0) * scale, along(1) * scale}, light > All(0));
    light *= Dot(texel,
                 All(torch.weights / Eigen::Array3i(TexturePyramid::kMaxima.data()).cast<float>()));
  }
  return light;
}

HWY_INLINE Floats3 SkyRadiance(const LitScene& lit, const Floats3& direction, Mask wanted) {
  const Lighting& lighting = lit.scene.lighting;
  const Skyscape& skyscape = lighting.skyscape;
  const Floats to_unit = All(1) / hn::Sqrt(Dot(direction, direction));
  const Floats height = hn::Max(direction[2], All(0)) * to_unit;
  Floats3 sky = AddScaled(All(lighting.horizon), height, All(lighting.zenith - lighting.horizon));
  if (lit.clouds) {
    const Floats scale = All(Skyscape::kScale) * to_unit / (height + All(Skyscape::kDome));
    const Floats thickness =
        Sample(*lit.clouds, {direction[0] * scale, direction[1] * scale}, wanted)[1] *
        All(1.0F / TexturePyramid::kMaxima[1]);
    const Floats covered =
        hn::Clamp(All(Skyscape::kEdge) * (thickness + All(skyscape.cover - 1)), All(0), All(1));
    sky = AddScaled(sky, covered, AddScaled(All(skyscape.cloud), All(-1), sky));
  }
  const Floats angle2 = All(2) - All(2) * to_unit * Dot(direction, All(skyscape.to_sun));
  const Floats width2 = All(skyscape.aureole_rad * skyscape.aureole_rad);
  return AddScaled(sky, width2 / (width2 + hn::Max(angle2, All(0))), All(skyscape.aureole));
}

}  // namespace

void ShadePacket(const LitView& view, FacetCache& facets, const RayPacket& packet,
                 const RaySpacing& spacing, Shades& shades) {
  constexpr int kLanes = hn::MaxLanes(kF);
  constexpr int kVectors = kPacketSize / kLanes;
  const LitScene& lit = view.lit;
  const Lighting& lighting = lit.scene.lighting;

  std::array<Hits, kVectors> hits;
  std::array<Surfaces, kVectors> surfaces;
  std::array<Floats3, kVectors> key_falloff;
  RayPacket shadow;
  for (int i = 0; i < kVectors; ++i) {
    hits[i] = Interpolate(facets, packet, spacing, i * kLanes);
    surfaces[i] = LookUpMaterials(view, hits[i], packet, i * kLanes);
    key_falloff[i] = AimAtKeyLight(lighting, hits[i], surfaces[i], i * kLanes, shadow.ray);
  }
  if (!lighting.key.isZero()) {
    lit.rays.Occlude(shadow, Coherence::kTogether);
  }

  for (int i = 0; i < kVectors; ++i) {
    const int first = i * kLanes;
    const Hits& hit = hits[i];
    const Surfaces& surface = surfaces[i];
    const Mask unblocked = hn::Or(surface.foliage, hn::Load(kF, shadow.ray.tfar + first) >= All(0));
    const auto key_share = [&](const Floats3& normal) HWY_ATTR {
      return hn::IfThenElseZero(unblocked, hn::Max(Dot(normal, key_falloff[i]), All(0)));
    };
    Floats carried = All(0);
    for (const auto& [torch, slide] : view.torches) {
      carried += TorchLight(torch, slide.get(), hit, surface.normal);
    }
    // A facet that a finish has tilted trades some of the sky for the darker ground.
    const Floats skyward = All(0.3F) + All(0.7F) * Dot(surface.normal, hit.normal);
    const Floats key = key_share(surface.normal);
    const Floats3 sky = hn::AllTrue(kF, hit.hit)
                            ? surface.emission
                            : SkyRadiance(lit, hit.direction, hn::Not(hit.hit));
    for (int c = 0; c < 3; ++c) {
      const Floats light =
          surface.openness * (skyward * hit.ambient[c] + key * All(lighting.key[c])) + carried;
      hn::Store(hn::IfThenElse(hit.hit, surface.albedo[c] * light + surface.emission[c], sky[c]),
                kF, shades.radiance[c].data() + first);
      hn::Store(c < 2 ? surface.normal[c] - hit.normal[c] : surface.matt, kF,
                shades.coat[c].data() + first);
    }
    hn::Store(hn::IfThenZeroElse(surface.foliage,
                                 hit.ambient[1] + key_share(hit.normal) * All(lighting.key[1])),
              kF, shades.light.data() + first);
  }
}

}  // namespace stepbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stepbench {

HWY_EXPORT(ShadePacket);

void Shade(const LitView& view, FacetCache& facets, const RayPacket& packet,
           const RaySpacing& spacing, Shades& shades) {
  HWY_DYNAMIC_DISPATCH(ShadePacket)(view, facets, packet, spacing, shades);
}

}  // namespace stepbench
#endif
