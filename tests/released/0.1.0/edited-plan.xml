<?xml version="1.0" encoding="UTF-8"?>
<plan version="1" seed="7">
  <scene set="yard.json" light="night" weather="snow"/>
  <cast>
    <actor id="tom" avatar="bun" place="offstage" height="1.25"/>
    <actor id="mia" avatar="bun"/>
  </cast>
  <props>
    <prop id="light" kind="candle.json" holder="tom"/>
  </props>
  <actions>
    <action name="give" who="tom" whom="mia" prop="light" shot="close"/>
    <action name="point" who="mia" place="gate" mood="happy">Tom &amp; 我</action>
    <!-- Several may do one thing together. -->
    <action name="motion" who="tom mia" motion="motion.bvh" narrated="true"><![CDATA[<The end>]]></action>
  </actions>
</plan>
